import { packagePath } from '../store/package.ts';

export const BUNDLE = packagePath('dist', 'workflow-bundle.js');
