# The keys that several engines share are described here.

engine: transformers
# A name on the Hugging Face hub or a folder, with safetensors weights. For `openai`, the server's name for the model.
name: HuggingFaceTB/SmolLM2-135M-Instruct
# A branch, tag or commit; the default is the latest. For `openai`, any text that you change when the weights change.
revision: null
# The model's name in tables and plots. The default is `model.name`, or `name@revision` for a further revision.
label: null
# Whether to prompt it as a chat model. The default is decided from its name and its chat template.
chat: null
# The most tokens for a thought before the answer.
thinking_tokens: 4096
# Let the model's own code run when it is loaded.
trust_remote_code: false
# The type of the weights. `bfloat16` halves the memory, and its rounding changes some answers.
dtype: float32
# With `auto`, the model runs on a GPU that has room for its weights, and otherwise on the CPU.
device: auto
# The prompts that are answered at once.
batch_size: 32
# The replies of one engine between two commits, which is about the most that a kill loses.
commit_every: 512
