name: Quarks (KubeCF)
groups: [quarks.cloudfoundry.org]
kinds:
  BOSHDeployment:
    timeout: 45m
    health:
      checks:
        # Deployed only compares counts, and holds at zero of zero too.
        - when: {status.state: Deployed, status.totalInstanceGroups: [0, null]}
          state: Progressing
          reason: NoInstanceGroups
          message: it says Deployed, but counts no instance groups yet
        - {when: {status.state: Deployed}, state: Available, reason: Deployed, message: it is deployed}
        - {when: {status.state: "*"}, state: Progressing, reason: "{status.state}", message: "state is {status.state}"}
      parts:
        - {kind: QuarksStatefulSet}
        - labels: {quarks.cloudfoundry.org/deployment-name: "{metadata.name}"}
  StatefulSet:
    group: apps
    health:
      # A canary rollout lowers the partition step by step, so each step looks finished.
      checks:
        - when: {"metadata.annotations[quarks.cloudfoundry.org/canary-rollout]": Failed}
          state: Degraded
          reason: CanaryRolloutFailed
          message: its canary rollout failed
        - when:
            metadata.annotations[quarks.cloudfoundry.org/canary-rollout]: [Pending, Canary, CanaryUpscale, Rollout]
          state: Progressing
          reason: CanaryRollout
          message: its canary rollout is at {metadata.annotations[quarks.cloudfoundry.org/canary-rollout]}
order:
  packages: [quarks, quarks-operator, cf-operator]
  kinds:
    BOSHDeployment:
      references:
        - {at: spec.manifest, kind: ConfigMap, when: {spec.manifest.type: configmap}}
        - {at: spec.manifest, kind: Secret, when: {spec.manifest.type: secret}}
        - {at: "spec.ops[]", kind: ConfigMap, optional: true}
        - {at: "spec.ops[]", kind: Secret, optional: true}
        - {at: "spec.vars[].secret", kind: Secret}
