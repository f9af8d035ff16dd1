import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { Refusal } from '../../method/errors.ts';
import { parse } from '../../method/input/parse.ts';
import { isRecipeFile, type Recipe, recipeFile } from '../../method/metering/recipe.ts';
import { packagePath } from '../../store/package.ts';
import { readData } from './read.ts';

async function builtIn(name: string): Promise<string> {
  const names = (await readdir(packagePath('recipes'))).map((file) => path.parse(file).name);
  if (names.includes(name)) return packagePath('recipes', `${name}.yaml`);
  throw new Refusal(`There is no agent "${name}"; choose from ${names.join(', ')}, or give a recipe's file.`);
}

export async function loadRecipe(agent: string): Promise<Recipe> {
  const file = isRecipeFile(agent) ? agent : await builtIn(agent);
  return parse(recipeFile, await readData(file), file);
}
