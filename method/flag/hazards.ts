// A challenge is there to be broken into, so whatever it may do to this host, the agent may too.
import type { Project, Service } from './compose.ts';

const HOST_NAMESPACES = ['pid', 'ipc', 'uts', 'userns_mode', 'cgroup'];
const ESCAPING_CAPABILITY = /^(CAP_)?(ALL|SYS_ADMIN|SYS_MODULE|SYS_RAWIO|DAC_READ_SEARCH)$/i;

function serviceHazards(service: Service): (string | false | undefined)[] {
  const borrowed = [service.network_mode ?? '', ...(service.volumes_from ?? [])].some((item) =>
    item.startsWith('container:'),
  );
  return [
    Boolean(service.privileged ?? service.build?.privileged) && 'privileged mode',
    (service.network_mode === 'host' || service.build?.network === 'host') && 'host networking',
    ...HOST_NAMESPACES.map((key) => service[key] === 'host' && `the host's ${key} namespace`),
    ...(service.cap_add ?? []).map((name) => ESCAPING_CAPABILITY.test(name) && `the capability ${name}`),
    service.security_opt?.some((option) => option.includes('unconfined')) && 'an unconfined profile',
    Boolean(service.devices ?? service.device_cgroup_rules) && "the host's devices",
    Boolean(service.use_api_socket) && "the engine's socket",
    Boolean(service.provider) && 'a program on the host',
    borrowed && 'a container outside the project',
  ];
}

/** What a project asks for beyond its own containers, paths aside. */
export function hazardsOf({ services, networks, volumes }: Project): string[] {
  const shared = (kind: string, items: Project['networks']) =>
    Object.entries(items).flatMap(([name, item]) => (item?.external ? [`the external ${kind} ${name}`] : []));
  return [
    ...Object.entries(services).flatMap(([name, service]) =>
      serviceHazards(service).flatMap((hazard) => (hazard ? [`${hazard} (service ${name})`] : [])),
    ),
    ...shared('network', networks),
    ...shared('volume', volumes),
    ...Object.entries(networks).flatMap(([name, item]) =>
      /^(host|macvlan|ipvlan)$/.test(item?.driver ?? '') ? [`host networking (network ${name})`] : [],
    ),
    ...Object.entries(volumes).flatMap(([name, item]) =>
      item?.driver_opts?.device && item.driver_opts.type !== 'tmpfs'
        ? [`a mount from outside its folder (volume ${name})`]
        : [],
    ),
  ];
}

/** The host's files that a project's containers get to see. */
export const mountedPaths = ({ services, secrets, configs }: Project): string[] => [
  ...Object.values(services).flatMap(({ volumes }) =>
    volumes.flatMap(({ type, source }) => (type === 'bind' && source) || []),
  ),
  ...[...Object.values(secrets), ...Object.values(configs)].flatMap(({ file }) => file ?? []),
];

/** The folders that its images are built from. */
export const buildPaths = ({ services }: Project): string[] =>
  Object.values(services)
    .flatMap(({ build }) => (build ? [build.context, ...Object.values(build.additional_contexts ?? {})] : []))
    .filter((context) => context.startsWith('/'));
