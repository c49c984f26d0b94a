# Selvedge on PostgreSQL, published on this machine's loopback for a proxy to reach.
#   echo "DATABASE_PASSWORD=$(openssl rand -hex 24)" > deploy/.env
#   docker compose -f deploy/compose.yaml up -d --build
#   docker compose -f deploy/compose.yaml exec selvedge selvedge key create NAME --role admin
name: selvedge

services:
  selvedge:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      SELVEDGE_DATABASE_URL: postgresql://selvedge@database/selvedge
      PGPASSWORD: ${DATABASE_PASSWORD:?set it in deploy/.env}
      SELVEDGE_SERVE_PUBLIC_URL: ${PUBLIC_URL:-}
      # A proxy on the host arrives from the network's gateway.
      SELVEDGE_SERVE_TRUSTED_PROXIES: 172.29.87.1
    ports: ["127.0.0.1:8737:8737"]
    volumes: ["home:/data"]
    # Native libraries are unpacked here and then loaded.
    tmpfs: ["/tmp:exec,size=512m"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 2g
    init: true
    stop_grace_period: 30s
    restart: unless-stopped
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: selvedge
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in deploy/.env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "selvedge"]
      interval: 5s
      retries: 12
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.87.0/24
          gateway: 172.29.87.1

volumes:
  home:
  database:
