import { createHash } from 'node:crypto';
import type { Document } from '../document.ts';
import { markup } from '../markup.ts';
import { oneLine } from '../words.ts';
import { renderBlocks } from './blocks.ts';
import { STYLE } from './style.ts';

/** Should escaping ever fail, a finding could still run nothing, load nothing and restyle nothing. */
const POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`,
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

export function toHtml({ title, about, parent, blocks }: Document): string {
  const demo = blocks.find((block) => block.kind === 'demo');
  const rest = blocks.filter((block) => block !== demo);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${demo && 'Demo: '}${oneLine(title)}</title>
<style>${{ source: STYLE }}</style>
</head>
<body>
${demo && renderBlocks([demo])}<main>
<header>${parent && markup`<nav><a href="${encodeURI(parent.link)}">← ${oneLine(parent.text)}</a></nav>`}<p><b>proofrun</b>${about && ` · ${oneLine(about)}`}</p><h1>${oneLine(title)}</h1></header>
${renderBlocks(rest)}</main>
</body>
</html>
`.source;
}
