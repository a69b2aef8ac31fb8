apiVersion: v1
kind: ServiceAccount
metadata:
  name: noobaa-stand-in
  namespace: noobaa
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: noobaa-stand-in
rules:
  - apiGroups: [noobaa.io]
    resources: [noobaas, backingstores, bucketclasses]
    verbs: [get, list, watch, patch]
  - apiGroups: [noobaa.io]
    resources: [noobaas/status, backingstores/status, bucketclasses/status]
    verbs: [patch]
  - apiGroups: [objectbucket.io]
    resources: [objectbucketclaims]
    verbs: [get, list, watch, patch]
  - apiGroups: [objectbucket.io]
    resources: [objectbuckets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [objectbucket.io]
    resources: [objectbucketclaims/status, objectbuckets/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [secrets, configmaps]
    verbs: [get, create, patch, delete]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [noobaa-stand-in]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: noobaa-stand-in
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: noobaa-stand-in}
subjects:
  - {kind: ServiceAccount, name: noobaa-stand-in, namespace: noobaa}
