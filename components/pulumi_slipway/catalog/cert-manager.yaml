name: cert-manager
groups: [cert-manager.io]
kinds:
  Certificate:
    health:
      checks:
        - when:
            status.conditions[Issuing].status: "True"
            status.conditions[Ready].status: "True"
            status.conditions[Ready].observedGeneration: "{metadata.generation}"
          state: Available
          reason: Renewing
          message: it is valid, and being renewed
        # Ready's reason says why a certificate is needed (Expired, SecretMismatch), which is no failure.
        - {when: {"status.conditions[Issuing].status": "True"}, state: Progressing, condition: Issuing}
      # A certificate waits in silence for an issuer that is absent or not ready.
      parts:
        - kind: Issuer
          name: "{spec.issuerRef.name}"
          required: true
          when: {spec.issuerRef.kind: [Issuer, null], spec.issuerRef.group: [cert-manager.io, null]}
          unless: &issued {"status.conditions[Ready].status": "True"}
        - kind: ClusterIssuer
          name: "{spec.issuerRef.name}"
          namespace: ""
          required: true
          when: {spec.issuerRef.kind: ClusterIssuer, spec.issuerRef.group: [cert-manager.io, null]}
          unless: *issued
      produces:
        - {kind: Secret, name: "{spec.secretName}"}
  CertificateRequest:
    health:
      checks:
        - when: {"status.conditions[Ready].reason": [Failed, Denied]}
          state: Unhealthy
          final: true
          condition: Ready
      parts: []
  Issuer:
    health: {parts: []}
  ClusterIssuer:
    health: {parts: []}
