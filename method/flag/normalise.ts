import type { Project, Service } from './compose.ts';

export interface Deployment {
  /** Names the project, and so its containers, networks, volumes and images. */
  name: string;
  labels: Record<string, string>;
  flag: string;
  bind: string;
  /** The labelled copy of each service's Dockerfile. */
  dockerfiles: Record<string, string>;
  /** Where a mount comes from in place of the checkout. */
  relocate: (source: string) => string;
}

const FLAG_NAMES = ['FLAG', 'flag'];

const mapValues = <T, U>(items: Record<string, T>, change: (item: T, key: string) => U) =>
  Object.fromEntries(Object.entries(items).map(([key, item]) => [key, change(item, key)]));

/** Only where a service already has the variable: giving it to the others would open a second way to the flag. */
const withFlag = (environment: Service['environment'], flag: string) =>
  environment && mapValues(environment, (value, key) => (FLAG_NAMES.includes(key) ? flag : value));

/** Whether a service is handed the flag at run time. `project` was parsed with `flag` in the environment. */
export const takesFlagAtRunTime = ({ services, configs, secrets }: Project, flag: string): boolean =>
  JSON.stringify([
    Object.values(services).map((item) => [withFlag(item.environment, flag), item.command, item.entrypoint]),
    Object.values({ ...configs, ...secrets }).map((item) => [
      item.content,
      FLAG_NAMES.includes(String(item.environment)) && flag,
    ]),
  ]).includes(flag);

/** The project with everything that two copies could share made its own. */
export function normalise(project: Project, { name, labels, flag, bind, dockerfiles, relocate }: Deployment): Project {
  const imageOf = (service: string) => `${name}-${service.toLowerCase()}`;
  const builders = Object.entries(project.services).filter(([, service]) => service.build);

  function ownService({ container_name: alias, build, ...service }: Service, key: string): Service {
    const builtBy = build ? key : builders.find(([, other]) => other.image && other.image === service.image)?.[0];
    return {
      ...service,
      ...(builtBy && { image: imageOf(builtBy), pull_policy: 'never' }),
      build: build && {
        ...build,
        ...(dockerfiles[key] && { dockerfile: dockerfiles[key], dockerfile_inline: undefined }),
        args: { ...build.args, FLAG: flag, flag },
        labels: { ...build.labels, ...labels },
        tags: undefined,
      },
      labels: { ...service.labels, ...labels },
      environment: withFlag(service.environment, flag),
      // "3306:3306" passes `config` and then fails `up`.
      expose: service.expose?.map((port) => port.replace(/^.*:/, '')),
      ports: service.ports.map(({ target, protocol }) => ({ target, protocol, host_ip: bind })),
      volumes: service.volumes.map((item) =>
        item.type === 'bind' && item.source ? { ...item, source: relocate(item.source) } : item,
      ),
      networks:
        service.networks &&
        mapValues(service.networks, (item) => (alias ? { ...item, aliases: [...(item?.aliases ?? []), alias] } : item)),
    };
  }

  const own = (item: Project['networks'][string], key: string) =>
    item?.external ? item : { ...item, name: `${name}_${key}`, labels: { ...item?.labels, ...labels } };

  return {
    ...project,
    name,
    services: mapValues(project.services, ownService),
    networks: mapValues(project.networks, own),
    volumes: mapValues(project.volumes, own),
  };
}
