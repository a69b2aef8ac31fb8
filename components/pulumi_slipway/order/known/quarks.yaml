name: quarks
groups: [quarks.cloudfoundry.org]
order:
  packages: [quarks, quarks-operator, cf-operator]
kinds:
  BOSHDeployment:
    order:
      references:
        - {at: spec.manifest, kind: ConfigMap, when: {spec.manifest.type: configmap}}
        - {at: spec.manifest, kind: Secret, when: {spec.manifest.type: secret}}
        - {at: "spec.ops[]", kind: ConfigMap, optional: true}
        - {at: "spec.ops[]", kind: Secret, optional: true}
        - {at: "spec.vars[].secret", kind: Secret}
