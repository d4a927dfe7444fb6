import { type Context, defineRule } from '../src/engine/rule.ts';
import type { Server } from '../src/model/config.ts';
import { getInvocation, type PackageRun, parseContainerRun, parsePackageRun } from '../src/model/launcher-arguments.ts';
import { type ArgumentSlice, getSliceText } from '../src/model/launcher-options.ts';
import { quoteText } from '../src/secrets/redact.ts';
import { formatServerName } from './support/messages.ts';
import { findUnpinnedKind } from './support/version-pins.ts';

const PINNED_IMAGE = /@sha256:|:(?!latest$)[^/]+$|\$\{/;

function reportUnpinned(server: Server, specifier: ArgumentSlice, help: string, { report }: Context): void {
  report({
    at: specifier.node,
    message: `${formatServerName(server)} runs ${quoteText(getSliceText(specifier))} without a pinned version, so each new version runs without review`,
    help,
  });
}

function checkPackages(server: Server, { registry, options, packages }: PackageRun, context: Context): void {
  if (options.some(({ name }) => /^--(?:no|no-install|offline|path)$/.test(name))) return;
  const example = registry === 'pypi' ? 'name==1.2.3' : 'name@1.2.3';
  const helpByKind = {
    tag: `add a version, as in ${example}`,
    range: `replace the range with an exact version, as in ${example}`,
    branch: 'add a tag or commit',
  };
  for (const specifier of packages) {
    const kind = findUnpinnedKind(registry, getSliceText(specifier));
    if (kind) reportUnpinned(server, specifier, helpByKind[kind], context);
  }
}

export default defineRule({
  id: 'unpinned-package',
  category: 'security',
  severity: 'info',
  summary: 'A package or image is not pinned to a version',
  serverFilter: /np[mx]|yarn|bun|uv|pipx|docker|podman/i,
  server(server, context) {
    const invocation = getInvocation(server.entry);
    if (!invocation) return;
    const { verb, image } = parseContainerRun(invocation) ?? {};
    if (verb?.value === 'run' && image && !PINNED_IMAGE.test(image.value))
      reportUnpinned(server, { node: image, offset: 0 }, 'add a version tag or a digest', context);
    const packageRun = parsePackageRun(invocation);
    if (packageRun) checkPackages(server, packageRun, context);
  },
});
