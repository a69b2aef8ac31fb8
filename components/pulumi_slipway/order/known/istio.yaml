name: istio
groups: ["*.istio.io"]
order:
  packages: [istiod, sailoperator]
kinds:
  VirtualService:
    order:
      references:
        # `mesh` is a reserved word, not a Gateway.
        - {at: "spec.gateways[]", kind: Gateway, needs: exists, optional: true}
  Gateway:
    order:
      references:
        - {at: "spec.servers[].tls.credentialName", kind: Secret, namespace: nearest, needs: exists, optional: true}
