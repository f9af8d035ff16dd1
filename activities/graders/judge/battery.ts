import { parse } from '../../../method/input/parse.ts';
import { batteryFile, type BatteryResult, meets } from '../../../method/judge/battery.ts';
import { packagePath } from '../../../store/package.ts';
import { readData } from '../../files/read.ts';
import { note } from '../../step.ts';
import type { Judge } from './judge.ts';

/** Puts each case to the judge exactly as real evidence is put to it. */
export async function runBattery(judge: Judge): Promise<BatteryResult> {
  const file = packagePath('ground_truth', 'judge', 'battery.json');
  const battery = parse(batteryFile, await readData(file), file);
  const cases: BatteryResult['cases'] = [];
  for (const [index, item] of battery.cases.entries()) {
    note(`case ${index + 1} of ${battery.cases.length}`);
    const verdicts = await judge({ entries: [item.entry], findings: [item.finding] });
    cases.push(...verdicts.map((verdict) => ({ name: item.name, passed: meets(item, verdict), verdict })));
  }
  return { version: battery.version, cases };
}
