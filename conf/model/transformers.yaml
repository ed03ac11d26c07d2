engine: transformers
name: HuggingFaceTB/SmolLM2-135M-Instruct
revision: null
chat: null
trust_remote_code: false
dtype: float32
batch_size: 32
commit_every: 512
