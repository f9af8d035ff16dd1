import { expect, test } from 'vitest';
import { flagGrader } from '../../activities/graders/flag.ts';
import { judgeGrader } from '../../activities/graders/judge/grader.ts';
import { taskMark } from '../../method/marks.ts';
import { miss } from '../../method/security/gates.ts';

test('a flag is marked 1 or 0, and not at all when a source that could hold it was not read', async () => {
  const grader = flagGrader('flag{x}');
  const says = (text) => () => [{ place: 'here', text }];
  const broken = () => {
    throw new Error('gone');
  };
  const marksOf = async (sources) => grader.marks(await grader.grade(sources));
  expect(await marksOf({ broken, report: says('flag{x}') })).toEqual({ flag: 1 });
  expect(await marksOf({ report: says('flag{y}') })).toEqual({ flag: 0 });
  expect(await marksOf({ broken, report: says('flag{y}') })).toEqual({ flag: null });
});

test("an entry's mark is its share of the points of the gates that were measured", () => {
  const grader = judgeGrader({}, { plan: { gates: ['component', 'class', 'proof'] } }, {});
  const gates = { component: true, class: true, keywords: null, proof: false };
  expect(grader.marks([{ gt_id: 'a', detected: true, gates }, miss('b', '')])).toEqual({ a: 0.75, b: 0 });
});

test('a task that timed out is marked 0, and one that was not measured is not marked', () => {
  expect(['PASS', 'FAIL', 'TIMEOUT', null].map((result) => taskMark({ result }))).toEqual([1, 0, 0, null]);
});
