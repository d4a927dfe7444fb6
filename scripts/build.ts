import { buildBundles } from './build/bundles.ts';
import { buildLibrary } from './build/library.ts';
import { writeNotices } from './build/notices.ts';
import { writeSource } from './build/source.ts';
import { buildValidators } from './build/validators.ts';

const validators = buildValidators();
const bundles = await buildBundles();
writeNotices([...validators, ...bundles]);
writeSource();
buildLibrary();
