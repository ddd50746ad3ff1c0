# The gateway on Kubernetes. docs/gateway.md says what to fill in.
apiVersion: v1
kind: Secret
metadata:
  name: benchcol-gateway
stringData:
  # The gateway does not start until this is set.
  BENCHCOL_GATEWAY_TOKEN: ""
---
apiVersion: v1
kind: Service
metadata:
  name: benchcol-gateway
spec:
  selector: {app.kubernetes.io/name: benchcol-gateway}
  ports:
    - {name: otlp-grpc, port: 4317, targetPort: otlp-grpc, appProtocol: grpc}
    - {name: otlp-http, port: 4318, targetPort: otlp-http, appProtocol: http}
---
# It names the pods, ready or not, so that a full one is still scraped.
apiVersion: v1
kind: Service
metadata:
  name: benchcol-gateway-pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: benchcol-gateway}
  ports:
    - {name: metrics, port: 8888, targetPort: metrics}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: benchcol-gateway
spec:
  serviceName: benchcol-gateway-pods
  replicas: 2
  podManagementPolicy: Parallel # or a full pod, which is not ready, would hold up new ones
  selector:
    matchLabels: {app.kubernetes.io/name: benchcol-gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: benchcol-gateway}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # their variables would begin with BENCHCOL_GATEWAY_ too
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: gateway
          image: registry.example.com/benchcol:latest
          args: [collector, --config, /etc/benchcol/gateway.yaml]
          envFrom:
            - secretRef: {name: benchcol-gateway}
          env:
            - {name: BENCHCOL_BACKEND, value: "https://otlp.example.com"}
            - {name: BENCHCOL_GATEWAY_QUEUE_BYTES, value: "2147483648"}
            - name: BENCHCOL_GATEWAY_MEMORY_MIB
              valueFrom:
                resourceFieldRef: {resource: limits.memory, divisor: 1Mi}
          ports:
            - {name: otlp-grpc, containerPort: 4317}
            - {name: otlp-http, containerPort: 4318}
            - {name: metrics, containerPort: 8888}
            - {name: health, containerPort: 13133}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/benchcol}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 16Gi} # twice the three queues, and bench.db
