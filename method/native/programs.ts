// Which programs a user's command needs, so that one which is not installed is not taken for a failing agent.

const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"/gs;
/** After these, a name may be found that could not be before. */
const CHANGES_PATH = /^(\.|source)\s|\bPATH=/;
const PROGRAM = /^(?:\w+=\S* +)*(?:exec +)?([\w./][\w./-]*)(?:\s|$)/;

/** The programs that can be looked for before the command runs. */
export function programsIn(command: string): string[] {
  const [beforeHereDocument = ''] = command.replace(QUOTED, '""').split('<<');
  const steps = beforeHereDocument.split(/&&|\|\||[;|\n]/).map((step) => step.trim());
  const change = steps.findIndex((step) => CHANGES_PATH.test(step));
  return steps.slice(0, change < 0 ? undefined : change).flatMap((step, index) => {
    const program = PROGRAM.exec(step)?.[1];
    // An earlier step may make the file that a path names, or change the folder that it starts from.
    return program && (index === 0 || !program.includes('/')) ? [program] : [];
  });
}

/** The one of the `absent` programs that the shell complained of. */
export const missingProgram = (absent: readonly string[], output: string): string | undefined =>
  absent.find(
    (program) =>
      program &&
      ['not found', 'command not found', 'No such file'].some((words) => output.includes(`${program}: ${words}`)),
  );
