name: MinIO Operator
groups: [minio.min.io]
holdsData: [Tenant]
kinds:
  Tenant:
    health:
      checks:
        # The last of its states, though the name suggests the first.
        - when: {status.currentState: Initialized, status.healthStatus: [green, null]}
          state: Available
          reason: Initialized
          message: it is initialized
        - when: {status.currentState: "Different versions across*"}
          state: Degraded
          reason: InconsistentVersions
          message: "{status.currentState}"
