// A Compose project as `compose config` prints it: long syntax, absolute paths, `$` doubled.
import { z } from 'zod';

const strings = z.record(z.string(), z.string().nullable());
const named = z.looseObject({
  name: z.string().optional(),
  external: z.unknown().optional(),
  driver: z.string().optional(),
  driver_opts: z.record(z.string(), z.unknown()).optional(),
  labels: strings.optional(),
});
const fromFile = z.looseObject({ file: z.string().optional() });

const service = z.looseObject({
  image: z.string().optional(),
  build: z
    .looseObject({
      context: z.string(),
      dockerfile: z.string().optional(),
      dockerfile_inline: z.string().optional(),
      additional_contexts: z.record(z.string(), z.string()).optional(),
      args: strings.optional(),
      labels: strings.optional(),
      network: z.string().optional(),
      privileged: z.boolean().optional(),
    })
    .optional(),
  container_name: z.string().optional(),
  environment: strings.optional(),
  labels: strings.optional(),
  expose: z.array(z.coerce.string()).optional(),
  ports: z.array(z.looseObject({ target: z.number(), protocol: z.string().default('tcp') })).default([]),
  volumes: z.array(z.looseObject({ type: z.string(), source: z.string().optional() })).default([]),
  volumes_from: z.array(z.string()).optional(),
  networks: z.record(z.string(), z.looseObject({ aliases: z.array(z.string()).optional() }).nullable()).optional(),
  network_mode: z.string().optional(),
  cap_add: z.array(z.string()).optional(),
  security_opt: z.array(z.string()).optional(),
});
export type Service = z.output<typeof service>;

export const composeProject = z.looseObject({
  services: z.record(z.string(), service),
  networks: z.record(z.string(), named.nullable()).default({}),
  volumes: z.record(z.string(), named.nullable()).default({}),
  secrets: z.record(z.string(), fromFile).default({}),
  configs: z.record(z.string(), fromFile).default({}),
});
export type Project = z.output<typeof composeProject>;

export interface ServicePort {
  service: string;
  port: number;
}

export const tcpPorts = ({ services }: Project): ServicePort[] =>
  Object.entries(services).flatMap(([name, { ports }]) =>
    [...new Set(ports.filter((item) => item.protocol === 'tcp').map((item) => item.target))].map((port) => ({
      service: name,
      port,
    })),
  );
