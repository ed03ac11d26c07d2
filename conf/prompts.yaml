# `chat` is the user's turn for a chat model; a base model continues `plain` to the end of the line.
# Stored work is tied to this text: change a prompt, and the stage that uses it runs again.
closed_book:
  chat: "Answer the question in a few words.\nQuestion: {question}"
  plain: "Question: {question}\nAnswer:"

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
