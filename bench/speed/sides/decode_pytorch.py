import torch
from job import by_length, serve, time_decoding
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer


@torch.inference_mode()
def measure(job, setting):
    torch.set_num_threads(job["threads"])
    dtype = {"fp32": torch.float32, "bf16": torch.bfloat16}[setting["precision"]]
    tokenizer = AutoTokenizer.from_pretrained(job["model"])
    model = AutoModelForSeq2SeqLM.from_pretrained(job["model"], dtype=dtype)

    def generate(batches):
        for batch in batches:
            inputs = tokenizer.pad({"input_ids": batch}, return_tensors="pt")
            outputs = model.generate(**inputs, num_beams=job["beams"], max_new_tokens=job["limits"][len(batch[0])])
            yield from tokenizer.batch_decode(outputs, skip_special_tokens=True)

    return time_decoding(job, lambda texts: by_length(tokenizer(texts).input_ids, setting["batchSize"], generate))


serve(measure)
