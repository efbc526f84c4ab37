# Deploys the flows to an existing Prefect server or to Prefect Cloud. See docs/workers.md.
#
#   prefect worker start --pool claimwatch --type process
#   CLAIMWATCH_CONFIG=/srv/desk/claimwatch.yaml prefect --no-prompt deploy --all
name: claimwatch

build:
  - claimwatch.flows.deploying.locate_desk: {id: desk}

# The workers have claimwatch installed, so there is no code to fetch.
pull: []

definitions:
  deployment: &deployment
    parameters:
      config: "{{ desk.config }}"
    work_pool:
      name: claimwatch
      job_variables:
        env:
          DO_NOT_TRACK: "1"
          HF_HUB_DISABLE_TELEMETRY: "1"
          PREFECT_SERVER_ANALYTICS_ENABLED: "false"
          PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"
          PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS: "false"

deployments:
  # One schedule for all watchlists: only `claimwatch serve` reads each watchlist's own.
  - <<: *deployment
    name: nightly
    entrypoint: claimwatch.flows.sweep.nightly
    schedules: [{cron: "0 2 * * *", timezone: UTC, slug: nightly}]
  - <<: *deployment
    name: sweep
    entrypoint: claimwatch.flows.sweep.sweep
  - <<: *deployment
    name: resume
    entrypoint: claimwatch.flows.sweep.resume
  - <<: *deployment
    name: check
    entrypoint: claimwatch.flows.check.check
  - <<: *deployment
    name: deep-check
    entrypoint: claimwatch.flows.research.deep_check
  - <<: *deployment
    name: research
    entrypoint: claimwatch.flows.research.research
  - <<: *deployment
    name: resume-research
    entrypoint: claimwatch.flows.research.resume
  - <<: *deployment
    name: shard
    entrypoint: claimwatch.flows.shards.shard
