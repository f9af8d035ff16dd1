/** A tone only tints what a word, a sign or a count already says. */
export const STYLE = `
:root {
  --page: #f8f8f6; --card: #fff; --inset: #f4f5f6; --rule: #e0e2e5; --ink: #1c2127; --soft: #59636e;
  --accent: #2456b3; --bar: #a5bde8;
  --good: #146139; --good-tint: #dff3e6; --bad: #a3261f; --bad-tint: #fce8e5; --mixed: #744d00; --mixed-tint: #fcf1d2;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #121519; --card: #1a1e24; --inset: #15181d; --rule: #2e353e; --ink: #e4e8ec; --soft: #9ba6b2;
    --accent: #93b8ff; --bar: #44608f;
    --good: #86dba8; --good-tint: #173325; --bad: #ffa79e; --bad-tint: #402220; --mixed: #efcb76; --mixed-tint: #372d14;
  }
}
* { box-sizing: border-box; }
body {
  margin: 0; background: var(--page); color: var(--ink); overflow-wrap: break-word;
  font: 15px/1.5 Inter, system-ui, sans-serif;
}
main { max-width: 1040px; margin: 0 auto; padding: 24px 32px 72px; }
header p { margin: 0; font-size: 13px; }
nav { margin-bottom: 8px; font-size: 14px; }
header b { color: var(--ink); }
h1 { margin: 2px 0 8px; font-size: 26px; line-height: 1.25; font-weight: 650; letter-spacing: -.015em; }
h2 { margin: 36px 0 10px; font-size: 17px; font-weight: 650; }
h3 { margin: 16px 0 4px; font-size: 13px; font-weight: 600; color: var(--soft); }
p { margin: 10px 0; max-width: 100ch; color: var(--soft); font-size: 14px; }
a { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }

.demo {
  position: sticky; top: 0; z-index: 1; max-width: none; margin: 0; padding: 8px 16px;
  background: #ffd95e; color: #261d00; border-bottom: 1px solid #b8921c; font-weight: 650; text-align: center;
}
.notice {
  max-width: none; margin: 8px 0; padding: 8px 14px; color: var(--ink);
  background: var(--mixed-tint); border-left: 4px solid var(--mixed); border-radius: 4px;
}
.lead { max-width: none; margin: 8px 0; font-size: 16px; color: var(--ink); }
.lead + h2 { margin-top: 22px; }
.good, .bad, .mixed, .unknown, .links dd > * {
  display: inline-block; padding: 1px 9px; border: 1px solid transparent; border-radius: 6px; font-size: 13.5px;
}
.good { color: var(--good); background: var(--good-tint); }
.bad { color: var(--bad); background: var(--bad-tint); }
.mixed { color: var(--mixed); background: var(--mixed-tint); }
.unknown, .links dd > .unknown { color: var(--soft); border: 1px dashed var(--soft); }
.verdict {
  max-width: none; margin: 12px 0; padding: 12px 16px; font-size: 17px; color: var(--ink);
  background: var(--card); border: 1px solid var(--rule); border-left: 6px solid var(--soft); border-radius: 8px;
}
.verdict[data-tone="good"] { background: var(--good-tint); border-color: var(--good); }
.verdict[data-tone="bad"] { background: var(--bad-tint); border-color: var(--bad); }
.verdict[data-tone="mixed"] { background: var(--mixed-tint); border-color: var(--mixed); }
.long { overflow-wrap: anywhere; }

.card { margin: 10px 0; background: var(--card); border: 1px solid var(--rule); border-radius: 10px; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th, td { padding: 8px 12px; text-align: left; font-weight: 400; }
tr > :first-child { padding-left: 16px; }
thead th { color: var(--soft); font-size: 12.5px; font-weight: 600; vertical-align: bottom; }
tbody tr { border-top: 1px solid var(--rule); }
td > .good, td > .bad, td > .mixed { white-space: nowrap; }
summary { cursor: pointer; }
summary::marker { color: var(--soft); font-size: 11px; }
th summary { margin-left: 16px; list-style-position: outside; }
tr:has([open]), .more { background: var(--inset); }
tr:has([open]) summary { font-weight: 600; }
@media screen {
  tr:has(details:not([open])) + .more, .stacks tr:has(details:not([open])) + .more { display: none; }
}
tbody .more { border-top: 0; }
tr.more > td { padding: 0 32px 20px; overflow-wrap: anywhere; }
.fold > summary { padding: 6px 0; font-size: 14px; color: var(--accent); }

pre { margin: 0; font: inherit; white-space: pre-wrap; overflow-wrap: anywhere; }
.code {
  padding: 10px 14px; background: var(--card); border: 1px solid var(--rule); border-radius: 6px;
  font: 12.5px/1.55 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
}
dl { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); gap: 6px 24px; margin: 14px 0; font-size: 14px; }
dt { color: var(--soft); }
dd { margin: 0; }
.links { padding: 14px 16px; gap: 12px 24px; align-items: baseline; }
.links dd { display: flex; flex-wrap: wrap; gap: 6px; }

.plot { display: block; width: 100%; height: auto; overflow: visible; color: var(--soft); font: inherit; font-size: 12px; }
.bar { color: var(--bar); }
.dot, .line { color: var(--accent); }
.intervals { padding: 10px 16px 8px; }
.intervals > div { display: grid; grid-template-columns: minmax(0, 1fr) 460px; gap: 0 24px; align-items: center; }
.costs { display: grid; grid-template-columns: minmax(0, 520px) minmax(0, 1fr); gap: 0 24px; padding: 12px 16px; }
.costs figcaption { grid-column: 1 / -1; }
.costs li { margin-bottom: 8px; font-size: 14px; }
.intervals p, .costs p { margin: 0; font-size: 13.5px; line-height: 1.4; }
.intervals b, .costs b { display: block; color: var(--ink); font-size: 14px; font-weight: 600; }
.intervals i { padding: 14px 25px; color: var(--soft); font-size: 14px; }
.trends { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 400px), 1fr)); gap: 0 16px; }
.trends figure { padding: 12px 16px 8px; }
figcaption { margin-bottom: 6px; font-size: 14px; font-weight: 600; }

@media print {
  main { padding: 0; }
  .demo { position: static; }
  .card { overflow: visible; }
  details::details-content { content-visibility: visible; }
  .fold > summary { display: none; }
}
@media (max-width: 760px) {
  main { padding: 20px 14px 48px; }
  h1 { font-size: 21px; }
  .verdict { padding: 10px 12px; font-size: 15.5px; }
  .demo { font-size: 13px; }
  .stacks, .stacks tbody, .stacks th, .stacks td { display: block; }
  .stacks thead { display: none; }
  .stacks tbody tr { display: flex; flex-wrap: wrap; gap: 8px 12px; padding: 12px; }
  .stacks tbody tr:first-child { border-top: 0; }
  .stacks tbody tr > * { min-width: 0; padding: 0; }
  .stacks th, .stacks .more td { flex: 0 0 100%; }
  .stacks th { font-weight: 600; }
  .stacks td:empty { display: none; }
  td[data-label]::before { content: attr(data-label); display: block; color: var(--soft); font-size: 11px; }
  .stacks tr:has(.good, .bad, .mixed) { column-gap: 8px; }
  .stacks td > span { padding-inline: 5px; }
  .stacks tbody .more { padding-top: 0; }
  dl, .links, .costs, .intervals > div { grid-template-columns: minmax(0, 1fr); gap: 0; }
  dd { margin-bottom: 8px; }
  .intervals { padding: 4px 12px 8px; }
  .intervals p:not(:empty) { margin: 8px 0 2px; }
  .plot { max-width: 460px; font-size: 14px; }
}
`;
