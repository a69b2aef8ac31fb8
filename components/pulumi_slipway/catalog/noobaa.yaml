name: NooBaa
groups: [noobaa.io]
kinds:
  NooBaa:
    timeout: 20m
    health:
      checks:
        - when:
            status.phase: Rejected
            status.conditions[Degraded].reason:
              [InvalidSystemName, InvalidImage, InvalidImageVersion, InvalidEndpointsConfiguration]
          state: Unhealthy
          final: true
          condition: Degraded
        - &rejected {when: {status.phase: Rejected}, state: Unhealthy, condition: Degraded}
        # Every wait of a normal start-up is called TemporaryError.
        - &starting
          when: {status.phase: [Verifying, Connecting, Creating, Configuring]}
          state: Progressing
          condition: Progressing
      parts:
        - {}
        - {group: postgresql.cnpg.noobaa.io, kind: Cluster, name: noobaa-db-pg-cluster, when: {spec.dbSpec: "*"}}
      produces:
        - {kind: Secret, name: noobaa-admin}
  BackingStore:
    timeout: 15m
    health:
      checks:
        - when: {status.phase: Rejected, "status.conditions[Degraded].reason": BackingStoreValidationError}
          state: Unhealthy
          final: true
          condition: Degraded
        - *rejected
        - *starting
        - &no-system
          when: {status.phase: Ready, status.mode.modeCode: null}
          state: Progressing
          reason: NoMode
          message: it says Ready but has no mode, as a store does that no NooBaa system has taken up
        - &impaired
          when: {status.phase: Ready, status.mode.modeCode: [LOW_CAPACITY, MANY_NODES_OFFLINE, "*_ISSUES"]}
          state: Degraded
          reason: "{status.mode.modeCode}"
          message: its mode is {status.mode.modeCode}
      parts:
        - {group: "", kind: Pod, labels: {pool: "{metadata.name}"}, when: {spec.type: pv-pool}}
  NamespaceStore:
    health:
      checks: [*rejected, *starting, *no-system, *impaired]
      parts: []
  BucketClass:
    health:
      checks:
        - when: {status.phase: Rejected, "status.conditions[Degraded].reason": ValidationError}
          state: Unhealthy
          final: true
          condition: Degraded
        - *rejected
        - *starting
      parts: []
  ObjectBucketClaim:
    group: objectbucket.io
    health:
      parts: []
      produces:
        - {kind: Secret, name: "{metadata.name}"}
        - {kind: ConfigMap, name: "{metadata.name}"}
  ObjectBucket:
    group: objectbucket.io
    health: {parts: []}
