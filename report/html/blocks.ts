import { type Block, type Cell, cellText, type CostPoint, type Point } from '../document.ts';
import { attributes, type Markup, markup } from '../markup.ts';
import { NOT_MEASURED, thousands } from '../words.ts';
import { axisPlot, costPlot, intervalPlot, limitsOf, trendPlot } from './plots.ts';

/** Longer tables and lists start folded, so that what follows them can be found. */
const MOST_ROWS_SHOWN = 60;
const MOST_LINKS_SHOWN = 200;

const folded = (label: string, body: Markup) =>
  markup`<details class="fold"><summary>${label}</summary>${body}</details>`;

const moreOf = (cell?: Cell) => (typeof cell === 'object' && cell.more?.length ? cell.more : undefined);

/** Only a very long word may break anywhere. If all could, a table would squeeze its short columns to a letter. */
const breakable = (text: string): Markup =>
  markup`${text.split(/(\S{28,})/).map((part, at) => (at % 2 ? markup`<span class="long">${part}</span>` : part))}`;

function content(cell: Cell): Markup {
  const text = breakable(cellText(cell));
  if (typeof cell === 'string') return text;
  const { tone, link } = cell;
  if (link) return markup`<a${attributes({ href: link, class: tone })}>${text}</a>`;
  return tone ? markup`<span class="${tone}">${text}</span>` : text;
}

/** The stylesheet shows a row's `more` while the <details> in its first cell is open, which takes no script. */
function row([first = '', ...rest]: Cell[], labels: string[]): Markup {
  const more = moreOf(first);
  const name = more ? markup`<details><summary>${content(first)}</summary></details>` : content(first);
  const cells = rest.map((cell, at) => markup`<td${attributes({ 'data-label': labels[at] })}>${content(cell)}</td>`);
  const unfolded = more && markup`<tr class="more"><td colspan="${rest.length + 1}">${renderBlocks(more)}</td></tr>`;
  return markup`<tr><th scope="row">${name}</th>${cells}</tr>${unfolded}\n`;
}

function table(head: string[], rows: Cell[][]): Markup {
  const used = head.flatMap((_, at) => (at === 0 || rows.some((cells) => cellText(cells[at] ?? '')) ? [at] : []));
  const [corner = '', ...labels] = used.map((at) => head[at] ?? '');
  const long = rows.length > MOST_ROWS_SHOWN;
  // On a narrow screen each cell repeats its label. That would double a long table's size, so it scrolls instead.
  const stacks = !long && labels.length > 0;
  const body = rows.map((cells) =>
    row(
      used.map((at) => cells[at] ?? ''),
      stacks ? labels : [],
    ),
  );
  const whole = markup`<div class="card"><table${attributes({ class: stacks && 'stacks' })}>
<thead><tr>${[corner, ...labels].map((label) => markup`<th scope="col">${breakable(label)}</th>`)}</tr></thead>
<tbody>${body}</tbody></table></div>`;
  return long ? folded(`Show ${thousands(rows.length)} rows`, whole) : whole;
}

function intervals(scale: 'rate' | 'difference', points: Point[]): Markup {
  const limits = limitsOf(scale, points);
  const lines = points.map((point) => {
    const drawn = point.value !== null || point.interval !== null;
    const plot = drawn ? intervalPlot(point, limits) : markup`<i>${NOT_MEASURED}</i>`;
    return markup`<div><p><b>${point.label}</b>${drawn && point.text}</p>${plot}</div>\n`;
  });
  return markup`<figure class="card intervals">${lines}<div><p></p>${axisPlot(limits)}</div></figure>`;
}

function costs(points: CostPoint[]): Markup {
  const key = points.map(({ label, text }) => markup`<li><p><b>${label}</b>${text}</p></li>`);
  return markup`<figure class="card costs"><figcaption>Score against cost per task</figcaption>${costPlot(points)}<ol>${key}</ol></figure>`;
}

function links(groups: { label: string; links: Cell[] }[]): Markup {
  const lists = groups.map(({ label, links: all }) => markup`<dt>${label}</dt><dd>${all.map(content)}</dd>\n`);
  const whole = markup`<dl class="card links">${lists}</dl>`;
  const count = groups.reduce((total, group) => total + group.links.length, 0);
  return count > MOST_LINKS_SHOWN ? folded(`Show all ${thousands(count)}`, whole) : whole;
}

function render(block: Block): Markup {
  switch (block.kind) {
    case 'either':
      return markup`${renderBlocks(block.page)}`;
    case 'fold':
      return folded(block.label, markup`${renderBlocks(block.blocks)}`);
    case 'heading':
      return markup`<h2>${block.text}</h2>`;
    case 'paragraph':
      return markup`<p>${block.text}</p>`;
    case 'lead':
      return markup`<p class="lead">${block.text}</p>`;
    case 'verdict':
      return markup`<p class="verdict"${attributes({ 'data-tone': block.tone })}>${block.text}</p>`;
    case 'notice':
    case 'demo':
      return markup`<p class="${block.kind}" role="note">${block.text}</p>`;
    case 'log':
      return markup`<pre class="code">\n${block.text}</pre>`;
    case 'passage':
      return markup`<h3>${block.label}</h3><pre${attributes({ class: block.code && 'code' })}>\n${block.text}</pre>`;
    case 'facts':
      return markup`<dl>${block.rows.map(([label, value]) => markup`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
    case 'table':
      return table(block.head, block.rows);
    case 'intervals':
      return intervals(block.scale, block.points);
    case 'costs':
      return costs(block.points);
    case 'trend':
      return markup`<div class="trends">${block.series.map(
        ({ label, points }) =>
          markup`<figure class="card"><figcaption>${label}</figcaption>${trendPlot(points)}</figure>`,
      )}</div>`;
    case 'links':
      return links(block.groups);
    case 'files': {
      const all = block.paths.map((file) => ({ text: file.slice(file.lastIndexOf('/') + 1), link: encodeURI(file) }));
      return links([{ label: block.label, links: all }]);
    }
  }
}

export const renderBlocks = (blocks: readonly Block[]): Markup[] => blocks.map((block) => markup`${render(block)}\n`);
