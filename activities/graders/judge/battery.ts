import { parse } from '../../../method/input/parse.ts';
import { type Battery, batteryFile, type BatteryResult, docketOf, markCase } from '../../../method/judge/battery.ts';
import type { JudgeMethod } from '../../../method/judge/method.ts';
import { packagePath } from '../../../store/package.ts';
import { readData } from '../../files/read.ts';
import { note } from '../../step.ts';
import { fitting } from './fitting.ts';
import { type Judge, Unusable } from './judge.ts';

export async function loadBattery(method: JudgeMethod): Promise<Battery> {
  const file = packagePath('ground_truth', 'judge', method.batteryFile);
  return parse(batteryFile, await readData(file), file);
}

/**
 * Puts the cases to the judge exactly as real evidence is put to it. A call with no usable reply ends the battery,
 * unless it is to go on `toTheEnd`: then that call's cases fail.
 */
export async function runBattery(judge: Judge, method: JudgeMethod, { toTheEnd = false } = {}): Promise<BatteryResult> {
  const battery = await loadBattery(method);
  const ask = fitting(judge);
  const results: BatteryResult['cases'] = [];
  for (const [index, cases] of battery.calls.entries()) {
    note(`part ${index + 1} of ${battery.calls.length}`);
    const docket = docketOf(battery, cases);
    try {
      const verdicts = method.combine(docket.entries, await ask(docket));
      const verdictOn = (entryId: string) => verdicts.find((item) => item.gt_id === entryId) ?? 'no verdict';
      results.push(...cases.map((item) => markCase(item, docket, verdictOn(item.entry))));
    } catch (error) {
      if (!(toTheEnd && error instanceof Unusable)) throw error;
      results.push(...cases.map((item) => markCase(item, docket, `no usable reply: ${error.problem}`)));
    }
  }
  return { version: battery.version, cases: results };
}
