// The model, downloaded from its makers and converted for llama.cpp.
import { createWriteStream, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { execa } from 'execa';
import { installOnce } from '../../dist/infra/cache.js';
import { cacheHome } from '../../dist/infra/paths.js';

export const MODEL = {
  name: 'SmolLM2-135M-Instruct',
  repository: 'HuggingFaceTB/SmolLM2-135M-Instruct',
  revision: '12fd25f77366fa6b3b4b768ec3050bf629380bac',
};

const CHECKPOINT_FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];

async function download(folder, signal) {
  for (const file of CHECKPOINT_FILES) {
    const url = `https://huggingface.co/${MODEL.repository}/resolve/${MODEL.revision}/${file}`;
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`The model cannot be had: ${url} answered HTTP ${response.status}.`);
    await pipeline(response.body, createWriteStream(join(folder, file)));
  }
}

async function convert(folder, gguf, signal) {
  const run = execa({ cancelSignal: signal, env: { PIP_DISABLE_PIP_VERSION_CHECK: '1' } });
  const venv = join(folder, 'venv');
  const python = join(venv, 'bin', 'python');
  await run`python3 -m venv ${venv}`;
  await run`${python} -m pip install gguf==0.19.0`;
  await run`${python} ${join(import.meta.dirname, 'to-gguf.py')} ${folder} ${gguf}`;
}

/** The path of the model's GGUF file in the cache. */
export async function modelFile(signal) {
  const folder = join(cacheHome(process.env), `${MODEL.name}-${MODEL.revision.slice(0, 7)}`);
  const gguf = join(folder, 'q8_0.gguf');
  await installOnce(folder, async () => {
    console.error(`Downloading and converting ${MODEL.repository} into ${folder}; this happens once.`);
    const checkpoint = join(folder, 'checkpoint');
    mkdirSync(checkpoint, { recursive: true });
    await download(checkpoint, signal);
    await convert(checkpoint, gguf, signal);
    rmSync(checkpoint, { recursive: true });
  });
  return gguf;
}
