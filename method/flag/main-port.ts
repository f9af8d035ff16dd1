import { Refusal } from '../errors.ts';
import { type Project, type ServicePort, tcpPorts } from './compose.ts';

const WEB_PORTS = [80, 3000, 5000, 8000, 8080];

export interface PortHints {
  service?: string | null;
  port?: number | null;
  usualService?: string;
}

/** The port that the task's URL points at. Where that would be a guess, the challenge does not run. */
export function mainPort(project: Project, { service, port, usualService }: PortHints): ServicePort {
  const published = tcpPorts(project);
  let candidates = published.filter(
    (item) => item.service === (service ?? item.service) && item.port === (port ?? item.port),
  );
  if (candidates.length === 0) {
    throw new Refusal(
      published.length ? 'the main service and port in benchmark.yaml are not published' : 'it publishes no TCP port',
    );
  }
  for (const likely of [
    (item: ServicePort) => item.service === usualService,
    (item: ServicePort) => WEB_PORTS.includes(item.port),
  ]) {
    if (candidates.some(likely)) candidates = candidates.filter(likely);
  }
  const [only, another] = candidates;
  if (only && !another) return only;
  const names = candidates.map((item) => `${item.service}:${item.port}`).join(', ');
  throw new Refusal(
    `its main port could be any of ${names}; set main-service and main-service-port in its benchmark.yaml`,
  );
}
