import { marked, type Token, type Tokens } from 'marked';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = execFileSync('git', ['rev-parse', '--show-toplevel'])
  .toString()
  .trim();

/** The files that git has or would add, as paths from the root. */
export function repositoryFiles(): string[] {
  const flags = ['-z', '--cached', '--others', '--exclude-standard'];
  return execFileSync('git', ['ls-files', ...flags], { cwd: ROOT })
    .toString()
    .split('\0')
    .filter(path => path && existsSync(join(ROOT, path)));
}

export const markdownFiles = () =>
  repositoryFiles().filter(path => path.endsWith('.md'));

export const readPage = (path: string) =>
  readFileSync(join(ROOT, path), 'utf8');

/** Every token at any depth, in reading order. */
export function tokensOf(markdown: string): Token[] {
  const tokens: Token[] = [];
  void marked.walkTokens(
    marked.lexer(markdown),
    each => void tokens.push(each),
  );
  return tokens;
}

export const codeBlocks = (markdown: string) =>
  tokensOf(markdown).filter(each => each.type === 'code') as Tokens.Code[];
