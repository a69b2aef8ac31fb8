apiVersion: apps/v1
kind: Deployment
metadata:
  name: noobaa-stand-in
  namespace: noobaa
spec:
  replicas: 1
  selector:
    matchLabels: {app: noobaa-stand-in}
  template:
    metadata:
      labels: {app: noobaa-stand-in}
    spec:
      serviceAccountName: noobaa-stand-in
      terminationGracePeriodSeconds: 5
      containers:
        - name: stand-in
          # No registry has this image. The sandbox's node knows the name, and runs a local process for it.
          image: slipway.invalid/noobaa-stand-in:5.22.0
          ports:
            - {name: health, containerPort: 8081}
            - {name: webhook, containerPort: 9443}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
