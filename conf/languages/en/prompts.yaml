# `chat` is the user's turn for a chat model; a base model continues `plain` to the end of the line.
# Stored work is tied to this text: change a prompt, and the stage that uses it runs again.
answer:
  chat: "Answer the question in a few words.\n{examples}{passages}Question: {question}"
  plain: "{examples}{passages}Question: {question}\nAnswer:"

# Parts of the prompts that follow.
example:
  chat: "Question: {question}\nAnswer: {answer}\n\n"
  plain: "Question: {question}\nAnswer: {answer}\n\n"
passage:
  chat: "Passage: {passage}\n"
  plain: "Passage: {passage}\n"

# Chain of thought takes two calls, so that the final answer and its probability stand alone.
reason:
  chat: "{passages}Question: {question}\nThink step by step."
  plain: "{passages}Question: {question}\nLet's think step by step."
conclude:
  chat: "{passages}Question: {question}\nReasoning: {reasoning}\nNow give the final answer in a few words."
  plain: "{passages}Question: {question}\nLet's think step by step. {reasoning}\nSo the final answer is:"

# `answer.prompts=nanoknow` puts these in place of the prompts of the same name. The wording is that of NanoKnow's
# scripts (github.com/castorini/NanoKnow, Apache-2.0), so that accuracies can be compared with its tables.
nanoknow.answer:
  chat: "{examples}{passages}Question: {question}\n\nAnswer:"
  plain: "{examples}{passages}Question: {question}\n\nAnswer:"
nanoknow.example:
  chat: "Question: {question}\n\nAnswer: {answer}\n\n"
  plain: "Question: {question}\n\nAnswer: {answer}\n\n"
nanoknow.passage:
  chat: "Context: {passage}\n\n"
  plain: "Context: {passage}\n\n"

# What ranking compares for a question that has no statement. Ranking never uses a chat template.
rank:
  chat: "Question: {question}\nAnswer: {option}\n"
  plain: "Question: {question}\nAnswer: {option}\n"

verbalised:
  chat: "{passages}Question: {question}\nProposed answer: {answer}\nHow likely is it that this answer is right? Reply with a number from 0 to 100 and nothing else."
  plain: "{passages}Question: {question}\nProposed answer: {answer}\nChance that it is right, from 0 to 100:"

p_true:
  chat: "{passages}Question: {question}\nProposed answer: {answer}\nIs the proposed answer true or false? Reply with True or False."
  plain: "{passages}Question: {question}\nProposed answer: {answer}\nTrue or False? The proposed answer is"

verify:
  chat: |-
    Decide whether a passage states a claim. It does not if it only mentions the names, denies the claim, asks about it, reverses the roles, or is about something else of the same name.

    Passage: {passage}

    Claim: {claim}

    Answer Yes or No. Is the claim stated in the passage?
  plain: |-
    Passage: {passage}
    Claim: {claim}
    Does the passage state the claim, Yes or No?
    Answer:

verify_question:
  chat: |-
    Decide whether a passage answers a question. It does not if the answer's words occur in it only by coincidence.
    Passage: {passage}
    Question: {question}
    Answer: {answer}
    Reply Yes or No. Does the passage show that this is the answer?
  plain: |-
    Passage: {passage}
    Question: {question}
    Proposed answer: {answer}
    Does the passage show that this is the answer, Yes or No?
    Reply:

judge:
  chat: |-
    Decide whether a response answers a question correctly. It is correct if it means one of the accepted answers, in any wording. It is not if it denies that answer or hedges between several.
    Question: {question}
    Accepted answers: {answers}
    Response: {response}
    Reply Yes or No. Is the response correct?
  plain: |-
    Question: {question}
    Accepted answers: {answers}
    Response: {response}
    Is the response correct, Yes or No?
    Reply:

simple:
  chat: "Rewrite this question in short, plain words. Keep every name, and do not answer it.\nQuestion: {question}"
  plain: "Question: {question}\nThe same question in short, plain words:"

complex:
  chat: "Rewrite this question in a longer, indirect way. Keep every name, add no facts, and do not answer it.\nQuestion: {question}"
  plain: "Question: {question}\nThe same question in a longer, indirect way:"
