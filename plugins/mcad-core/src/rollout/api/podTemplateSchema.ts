// Names only the fields that the rules read. Every object is open, so that a template
// keeps the fields of any version of Kubernetes.
import { z } from 'zod';
import { resourceListSchema } from '../../kube';
import { keyedBy } from './schemaParts';

const strings = z.record(z.string(), z.string()).optional();

const requirements = z
  .array(
    z.looseObject({
      key: z.string(),
      operator: z.string(),
      values: z.array(z.string()).optional(),
    }),
  )
  .optional();

const nodeAffinity = z.looseObject({
  requiredDuringSchedulingIgnoredDuringExecution: z
    .looseObject({
      nodeSelectorTerms: z.array(
        z.looseObject({
          matchExpressions: requirements,
          matchFields: requirements,
        }),
      ),
    })
    .optional(),
});

const toleration = z.looseObject({
  key: z.string().optional(),
  operator: z.string().optional(),
  value: z.string().optional(),
  effect: z.string().optional(),
});

/** A container's requests and limits. */
export const resourcesSchema = z.looseObject({
  requests: resourceListSchema.optional(),
  limits: resourceListSchema.optional(),
});

const container = z.looseObject({
  name: z.string().min(1),
  image: z.string().min(1),
  resources: resourcesSchema.optional(),
});

/** The pod that runs on each node. */
export const podTemplateSchema = z
  .looseObject({
    metadata: z
      .looseObject({ labels: strings, annotations: strings })
      .optional(),
    spec: z.looseObject({
      containers: z.array(container).min(1).meta(keyedBy('name')),
      initContainers: z.array(container).meta(keyedBy('name')).optional(),
      nodeName: z.string().optional(),
      nodeSelector: strings,
      affinity: z
        .looseObject({ nodeAffinity: nodeAffinity.optional() })
        .optional(),
      tolerations: z.array(toleration).optional(),
    }),
  })
  .describe(
    'The pod that runs on each node. Its restartPolicy must be Always. A canary pod that ends or is evicted counts as a restart.',
  );
