# No start was answered, so there is nothing to quote.
name: The message on a submission that met silence gives the two ways out
steps:
  - fault: { call: start, is: request-lost, times: 3 }
expect: { told: ['no object after 10m; wait for one, or abandon the submission'] }
