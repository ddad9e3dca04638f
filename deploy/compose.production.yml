# On top of docker-compose.yml: see docs/deploying.md. Only the proxy's ports are published.
name: socialgraph

x-app: &app
  environment:
    PGPASSWORD: ${POSTGRES_PASSWORD:?}
    SOCIALGRAPH_URL: https://${DOMAIN:?}
    SOCIALGRAPH_PROXIES: "1"
    SOCIALGRAPH_JSON_LOGS: "on"
    SOCIALGRAPH_METRICS_TOKEN: ${SOCIALGRAPH_METRICS_TOKEN:-}
    # Each is passed on if it is set.
    SOCIALGRAPH_S3_BUCKET:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_ENDPOINT_URL:
    AWS_REGION:
    AWS_DEFAULT_REGION:
    EMAIL_URL: ${EMAIL_URL:?}
    DEFAULT_FROM_EMAIL: ${DEFAULT_FROM_EMAIL:?}

services:
  prepare:
    <<: *app
    command: socialgraph upgrade --if-needed
  web:
    <<: *app
    ports: !reset []
    networks: [default, public]
  worker: *app
  fanout: *app
  outgoing: *app
  beat: *app

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${DOMAIN:?} --to web:8000
    ports: ["80:80", "443:443"]
    networks: [public]
    volumes:
      - certificates:/data
    depends_on:
      web: { condition: service_healthy }

networks:
  public:
    # Without it, Docker relays IPv6 visitors, and all of them seem to come from one address.
    enable_ipv6: true

volumes:
  certificates:
