name: OpenShift
groups: [route.openshift.io]
order:
  injectsCaOn: [service.beta.openshift.io/inject-cabundle]
  extends:
    Service:
      produces:
        - {kind: Secret, at: ["metadata.annotations[service.beta.openshift.io/serving-cert-secret-name]"]}
kinds: {}
