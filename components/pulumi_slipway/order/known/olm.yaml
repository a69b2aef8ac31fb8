name: olm
groups: [operators.coreos.com, olm.operatorframework.io]
order:
  packages: [olm-operator, catalog-operator, operator-controller]
kinds:
  Subscription:
    order:
      installs: {packageAt: spec.name, alwaysBringsKinds: true}
      references:
        - {kind: OperatorGroup, needs: exists}
        - {at: spec.source, namespaceAt: spec.sourceNamespace, kind: CatalogSource}
  ClusterServiceVersion:
    order:
      installs: {packageAt: metadata.name}
      references:
        - {kind: OperatorGroup, needs: exists}
      ignore: [spec]
  ClusterExtension:
    group: olm.operatorframework.io
    order:
      installs: {packageAt: spec.source.catalog.packageName, alwaysBringsKinds: true}
      references:
        - {at: spec.serviceAccount, namespaceAt: spec.namespace, kind: ServiceAccount}
