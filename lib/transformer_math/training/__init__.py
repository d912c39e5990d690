"""What every run shares: optimisers, schedules, the loop, stopping, and saving safely.

Only `loop`, `optimisers`, `muon`, `devices`, `failing` and `team` import torch.
"""
