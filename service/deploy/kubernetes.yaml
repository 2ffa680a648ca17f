# Three servers and a shared state folder, for haproxy.cfg. They need two secrets:
#   kubectl create secret generic droveway-tokens --from-file=tokens.json
#   kubectl create secret tls droveway-tls --cert=server.pem --key=server.key
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: droveway-state
spec:
  accessModes: [ReadWriteMany] # it must honour flock across machines, as NFS 4 does
  resources:
    requests:
      storage: 20Gi
---
apiVersion: v1
kind: Service
metadata:
  name: droveway
spec:
  clusterIP: None
  publishNotReadyAddresses: true # HAProxy checks readiness itself
  selector:
    app: droveway
  ports:
    - {name: grpc, port: 7411}
    - {name: http, port: 9411}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: droveway
spec:
  serviceName: droveway
  replicas: 3
  selector:
    matchLabels:
      app: droveway
  template:
    metadata:
      labels:
        app: droveway
    spec:
      terminationGracePeriodSeconds: 60 # over --drain-seconds and --grace-seconds, with time for checkpoints
      securityContext:
        runAsNonRoot: true
        fsGroup: 7411
      containers:
        - name: droveway
          image: droveway
          args:
            - --tokens=/etc/droveway/tokens.json
            - --tls-cert=/etc/droveway-tls/tls.crt
            - --tls-key=/etc/droveway-tls/tls.key
            - --log-format=json
            - --drain-seconds=15
            - --max-disk=16GiB
          ports:
            - {name: grpc, containerPort: 7411}
            - {name: http, containerPort: 9411}
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {memory: 8Gi} # add nvidia.com/gpu: 1 for an image that was built with CUDA
          livenessProbe:
            httpGet: {path: /livez, port: http}
            initialDelaySeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
          volumeMounts:
            - {name: state, mountPath: /var/lib/droveway}
            - {name: tokens, mountPath: /etc/droveway, readOnly: true}
            - {name: tls, mountPath: /etc/droveway-tls, readOnly: true}
      volumes:
        - name: state
          persistentVolumeClaim: {claimName: droveway-state}
        - name: tokens
          secret: {secretName: droveway-tokens}
        - name: tls
          secret: {secretName: droveway-tls}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: droveway
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: droveway
