name: cert-manager
groups: [cert-manager.io, acme.cert-manager.io, trust.cert-manager.io]
order:
  packages: [cert-manager, cert-manager-controller, openshift-cert-manager-operator]
  injectsCaOn: [cert-manager.io/inject-ca-from, cert-manager.io/inject-ca-from-secret]
  extends:
    MutatingWebhookConfiguration.admissionregistration.k8s.io: &injected
      references:
        - {at: "metadata.annotations[cert-manager.io/inject-ca-from]", kind: Certificate.cert-manager.io}
        - at: metadata.annotations[cert-manager.io/inject-ca-from-secret]
          kind: Secret
          needs: exists
          optional: true
    ValidatingWebhookConfiguration.admissionregistration.k8s.io: *injected
    APIService.apiregistration.k8s.io: *injected
    Ingress.networking.k8s.io:
      references: &issued
        - {at: "metadata.annotations[cert-manager.io/issuer]", kind: Issuer.cert-manager.io, optional: true}
        - {at: "metadata.annotations[cert-manager.io/cluster-issuer]", kind: ClusterIssuer.cert-manager.io}
      produces:
        - {kind: Secret, at: ["spec.tls[].secretName"], when: &by-issuer {"metadata.annotations[cert-manager.io/issuer]": "*"}}
        - kind: Secret
          at: ["spec.tls[].secretName"]
          when: &by-cluster-issuer {"metadata.annotations[cert-manager.io/cluster-issuer]": "*"}
    Gateway.gateway.networking.k8s.io:
      references: *issued
      produces:
        - {kind: Secret, at: ["spec.listeners[].tls.certificateRefs[].name"], when: *by-issuer}
        - {kind: Secret, at: ["spec.listeners[].tls.certificateRefs[].name"], when: *by-cluster-issuer}
kinds:
  Certificate:
    order:
      references:
        - {at: spec.issuerRef, kind: Issuer}
      produces:
        - {kind: Secret, at: [spec.secretName]}
  Issuer:
    order: &issuer
      references:
        - {at: spec.ca.secretName, kind: Secret}
      produces:
        - {kind: Secret, at: [spec.acme.privateKeySecretRef.name]}
  ClusterIssuer:
    order: *issuer
  Bundle:
    group: trust.cert-manager.io
    order:
      produces:
        - {kind: ConfigMap, namespace: any, when: {spec.target.configMap.key: "*"}}
        - {kind: Secret, namespace: any, when: {spec.target.secret.key: "*"}}
