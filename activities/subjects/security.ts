// The security benchmark's one switch. The linter lets no other file import an agent's folder.
import type { SecuritySubjectName } from '../../method/security/input.ts';
import { artex } from './artex/agent.ts';
import type { SecurityAgent } from './security-subject.ts';

export const SECURITY_AGENTS: Record<SecuritySubjectName, SecurityAgent> = { artex };
