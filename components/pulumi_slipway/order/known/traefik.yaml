name: traefik
groups: [traefik.io, traefik.containo.us]
order:
  packages: [traefik]
kinds:
  IngressRoute:
    order:
      references:
        # Names such as `api@internal` belong to other providers.
        - {at: "spec.routes[].services[]", kind: Service, optional: true}
        - {at: "spec.routes[].middlewares[]", kind: Middleware, optional: true}
        - {at: spec.tls.secretName, kind: Secret, needs: exists}
