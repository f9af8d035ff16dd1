// Run by `npm run build`: bundling at start-up would cost every command seconds.
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import writeFileAtomic from 'write-file-atomic';
import { packagePath } from '../store/package.ts';
import { BUNDLE } from './bundle.ts';

const { code } = await bundleWorkflowCode({
  workflowsPath: packagePath('dist', 'workflows', 'index.js'),
  logger: new DefaultLogger('WARN'),
});
await writeFileAtomic(BUNDLE, code);
