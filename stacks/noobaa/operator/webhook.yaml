apiVersion: v1
kind: Service
metadata:
  name: noobaa-stand-in-webhook
  namespace: noobaa
spec:
  selector: {app: noobaa-stand-in}
  ports:
    - {port: 443, targetPort: webhook}
---
# The stand-in injects the CA bundle, and begins to answer only after its pod is Ready.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: noobaa-stand-in
webhooks:
  - name: stand-in.noobaa.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service: {name: noobaa-stand-in-webhook, namespace: noobaa, path: /validate}
    rules:
      - apiGroups: [noobaa.io]
        apiVersions: [v1alpha1]
        resources: [noobaas, backingstores, bucketclasses]
        operations: [CREATE, UPDATE]
