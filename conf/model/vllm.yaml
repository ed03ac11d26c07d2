engine: vllm
name: Qwen/Qwen3-8B
revision: null
label: null
chat: null
thinking_tokens: 4096
trust_remote_code: false
dtype: auto
# The most tokens in the context. The default is the longest that fits the memory.
max_model_len: null
# The GPUs that one engine spreads over.
tensor_parallel_size: 1
# The engines that run at once inside Spark. The default is as many as the GPUs allow.
engines: null
# Further arguments of `vllm.LLM`, or fields of each request, as in `model.options.top_k=20`. They are stored, so
# secrets are refused, but `model.options.extra_headers.NAME` is sent as an HTTP header and is never stored.
options: {}
commit_every: 50000
