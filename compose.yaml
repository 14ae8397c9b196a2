name: shelf-workshop

services:
  app:
    build: .
    command: ["--public-url", "https://${DOMAIN:?Put DOMAIN=your.domain in a file called .env}"]
    volumes: ["sessions:/srv/sessions"]
    restart: unless-stopped
    cap_drop: [ALL]
    # The app needs no way out, and is reached only through Caddy.
    networks: [inside]

  caddy:
    image: caddy:2.10.2
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    restart: unless-stopped
    networks: [inside, outside]

networks:
  inside:
    internal: true
  outside:

volumes:
  sessions:
  certificates:
