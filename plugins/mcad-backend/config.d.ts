export interface Config {
  /** The job queue and the roll-outs of mcad. No key here reaches the browser. */
  mcad?: {
    /** Clusters with credentials of their own. Each has one of `kubeconfig`, `url` and `inCluster`. */
    clusters?: Array<{
      /** Its name in URLs and in permission rules. */
      name: string;
      /** Its name for people. */
      title?: string;
      /** The path of a kubeconfig file. */
      kubeconfig?: string;
      /** The context in that file. By default, its current one. */
      context?: string;
      /** The API server's https URL. */
      url?: string;
      /**
       * The bearer token for `url`.
       * @visibility secret
       */
      token?: string;
      /** A file that holds the token, and is read again as it rotates. */
      tokenFile?: string;
      /**
       * The certificate authority of `url`, as PEM or as base64 of PEM.
       * @visibility secret
       */
      caData?: string;
      /** A file that holds the certificate authority. */
      caFile?: string;
      /** Trusts any certificate at `url`. */
      skipTLSVerify?: boolean;
      /** Uses the service account of the pod that Backstage runs in. */
      inCluster?: boolean;
    }>;
    /**
     * Whether to add the clusters of Backstage's Kubernetes plugin. By default, only when
     * `clusters` is not set. An entry of `clusters` wins over one of the same name.
     */
    useKubernetesPlugin?: boolean;
    /** Who owns what is in a namespace, for the owner rule and for notifications. */
    owners?: Array<{
      /** A catalog group, such as `group:default/team-a` or `team-a`. */
      group: string;
      /** Names, in which `*` stands for any characters. */
      namespaces: string[];
      /** The clusters in which this holds. By default, all. */
      clusters?: string[];
    }>;
    /** What every signed-in user may do while `permission.enabled` is not true. */
    allowWithoutPermissions?: {
      /** Every action. False by default. */
      actions?: boolean;
      /** Reading pod logs. False by default. */
      logs?: boolean;
    };
    notifications?: {
      /** Whether owners are told of failed wrappers and of paused or failed canaries. True by default. */
      enabled?: boolean;
      /** Where the app mounts mcad's pages, for links. `/mcad` by default. */
      pagePath?: string;
    };
  };
}
