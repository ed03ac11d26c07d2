engine: openai
name: null
revision: null
label: null
chat: null
thinking_tokens: 4096
# The server's address.
base_url: http://127.0.0.1:8000/v1
# The environment variable that holds the key. The key itself is never stored or logged.
api_key_env: OPENAI_API_KEY
# The requests that are open at once.
concurrency: 16
# How often a failed request is sent again, with growing pauses.
retries: 5
# The seconds that one request may take.
timeout: 120
options: {}
commit_every: 512
