"""Experiments: their config and data, the stages that rules call, and the leaderboard."""
