name: Failed reads, renewals and labels only cost time
about: The labels of a settled record are set until that gets through.
steps:
  - fault: { call: acquire, is: reply-lost, times: 2 }
  - fault: { call: read, is: request-lost, times: 3 }
  - fault: { call: set-labels, is: request-lost }
  - until: { commit: settled }
  - until: { lands: set-labels }
expect: { state: succeeded, attempts: 1, executions: 1, escalations: [] }
