// Recognizes test fixtures, backups and templates by their directory names.

/** In these directories, the name of a child is a product name: `plugins/backup` is not a backup. */
const PRODUCT_DIRECTORY = /(?<=^|\/)(?:packages|plugins|apps|services|servers|skills)\/(?![._])[^/]+/gi;

const FIXTURE_DIRECTORY = /(?:^|\/)(?:(?:[^/]*[._-])?fixtures?_*|test[_-]?data|__(?:mocks|snapshots)__)(?:\/|$)/i;
const TEST_INPUT_DIRECTORY =
  /(?:^|\/)_*(?:tests?|spec)_*\/(?:[^/]+\/)?(?:data|cases|samples|resources|projects|inputs?|golden|snapshots)(?:\/|$)/i;
/** `backup`, `.backups`, `config-backups`, `backup-2025-01-31` and `site.bak`, but not `db-backup`. */
const BACKUP_DIRECTORY =
  /(?:^|\/)(?:[._]?backup|(?:[^/]*[._-])?backup(?:s|[._-]?\d[^/]*)|[^/]*\.(?:backup|bak|old|orig))(?:\/|$)/i;
/** `settings copy.json`, `settings.backup.json`. */
const BACKUP_FILE = /^settings\b.*[ ._-](?:copy|backup|bak|old|orig)(?![a-z])/i;
const TEMPLATE_DIRECTORY =
  /(?:^|\/)(?:[^/]*[._-])?(?:template|example|sample|scaffold|skeleton|boilerplate|starter)s?_*(?:\/|$)/i;

const stripProductNames = (directory: string): string => directory.replace(PRODUCT_DIRECTORY, '-');

/** Whether the file `name` in `directory`, a relative path with forward slashes, is a test fixture or a backup. */
export function isFixtureOrBackup(directory: string, name: string): boolean {
  if (BACKUP_FILE.test(name)) return true;
  // Compiling the patterns takes longer than checking a small file.
  if (directory === '') return false;
  const path = stripProductNames(directory);
  return [FIXTURE_DIRECTORY, TEST_INPUT_DIRECTORY, BACKUP_DIRECTORY].some((pattern) => pattern.test(path));
}

/** Whether `directory`, a relative path with forward slashes, contains files that users copy and then fill in. */
export function isTemplateDirectory(directory: string): boolean {
  return TEMPLATE_DIRECTORY.test(stripProductNames(directory));
}
