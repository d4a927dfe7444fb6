import { getFileEffect } from '../src/claude-code/config/file-effects.ts';
import { FILE_KINDS } from '../src/claude-code/config/file-kinds.ts';
import { defineRule, type Problem } from '../src/engine/rule.ts';
import type { ConfigFile, FileError } from '../src/model/config.ts';
import { createDocument, getStartSpan, MAX_DEPTH } from '../src/syntax/document.ts';
import { formatFileErrorEffect } from './support/messages.ts';

const isReadByClaudeCode = (file: ConfigFile): boolean => getFileEffect(file, 'unreadable') !== 'never-read';

function describeError(file: ConfigFile, { problem }: FileError & { reason: 'unreadable' }): Omit<Problem, 'at'> {
  const { maxBytes, isClientLimit } = FILE_KINDS[file.kind];
  const effect = formatFileErrorEffect(file, 'unreadable');
  const subject = file.kind === 'directory' ? 'the directory cannot be listed' : 'the file cannot be read';
  const tooLarge = `the file is larger than ${maxBytes / 2 ** 20} MiB`;
  switch (problem) {
    case 'too-large':
      return {
        message: `${tooLarge}, ${isClientLimit ? effect : 'which exceeds the size limit of mcpvet'}`,
        help: 'reduce its size',
      };
    case 'not-a-file':
      return {
        message: `this is a directory, pipe or device, not a regular file, ${effect}`,
        help: 'replace it with a file',
      };
    case 'link-loop':
      return { message: `this symlink forms a loop, ${effect}`, help: 'change the target of the symlink' };
    case 'no-access':
      return { message: `${subject}, ${effect}`, help: 'check its owner and permissions' };
    case 'non-utf8-name':
      return { message: `${subject}: a name in its path is not valid UTF-8`, help: 'rename it' };
    case 'path-too-long':
      return { message: `${subject}: its path is longer than the system allows`, help: 'shorten the path' };
  }
}

export default defineRule({
  id: 'unreadable-file',
  category: 'load',
  severity: 'error',
  summary: 'A file is too large, or a file or directory cannot be read',
  file(file, { report }) {
    const { document } = file;
    for (const error of file.errors) {
      if (error.reason !== 'unreadable') continue;
      report({
        at: getStartSpan(document),
        severity: isReadByClaudeCode(file) ? 'error' : 'warning',
        ...describeError(file, error),
      });
    }
    if (!document.tooDeep) return;
    report({
      at: document.tooDeep,
      severity: 'warning',
      message: `this value is nested more than ${MAX_DEPTH} levels deep; Claude Code reads it, but mcpvet did not check inside it`,
      help: 'flatten or delete it',
    });
  },
  // Runs after all file and server visitors, which read the git index lazily.
  workspace({ trackedFiles }, { report }) {
    for (const path of trackedFiles.unreadableIndexes) {
      report({
        at: getStartSpan(createDocument(path, '', 'json')),
        message:
          "git's index is unreadable, corrupt or too large, so tracked files that are ignored or personal were not checked for secrets",
        help: 'check its owner and permissions, and that `git status` works',
      });
    }
  },
});
