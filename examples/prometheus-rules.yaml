# Prometheus alert rules for Rewrap. They expect a scrape job named `rewrap` with every daemon as a target.
# Each daemon reports the same figures about sites, so those rules take the maximum over the daemons.
groups:
  # What Rewrap's own channels cannot tell you, because they need a daemon and its Redis.
  - name: rewrap-daemons
    rules:
      - alert: RewrapDown
        expr: absent(up{job="rewrap"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No Rewrap daemon answers, so no site is harvested.
      - alert: RewrapNotReady
        expr: rewrap_ready == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot write to Redis. Its /readyz says why.'
      - alert: RewrapBacklog
        expr: max by (queue) (rewrap_queue_jobs{state="waiting"}) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: 'The {{ $labels.queue }} queue has not been empty for 30 minutes. Raise concurrency, or add a daemon.'

  # Leave these out if an `alertmanager` channel sends the sites' alerts already.
  - name: rewrap-sites
    rules:
      - alert: RewrapSiteAlert
        expr: max by (site, topic, kind) (rewrap_site_alert) == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.site }} has the alert {{ $labels.kind }}. See `rewrap status {{ $labels.site }}`.'
      - alert: RewrapSiteStale
        # Make this longer than your slowest schedule.
        expr: time() - max by (site, topic) (rewrap_site_last_published_timestamp_seconds) > 2 * 24 * 3600
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.site }} has not published for {{ $value | humanizeDuration }}.'
